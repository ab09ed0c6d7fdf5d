"""The result folder and saved models: the one owner of both formats and their migrations."""
