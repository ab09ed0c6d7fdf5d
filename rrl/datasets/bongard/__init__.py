"""Bongard scenes of circles and triangles, labelled by a concept."""

from rrl.datasets.bongard.stream import Bongard

__all__ = ["Bongard"]
