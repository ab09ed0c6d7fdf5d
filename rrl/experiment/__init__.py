"""From a config to a result folder: settings, single runs, saved models and running many."""
