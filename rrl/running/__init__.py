"""One run, many runs on local workers or a cluster, and the use of a saved model."""
