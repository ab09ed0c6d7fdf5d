"""Recomputes the figures, tables and claims of the TRENDI and TgR papers."""
