"""Figures, tables and statistics, made from a result folder and nothing else."""
