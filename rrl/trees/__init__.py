"""The one first-order tree, and its text, SVG and Prolog forms."""
