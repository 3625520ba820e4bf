"""Tilesets in the XML format of Maxim Gumin's WaveFunctionCollapse, which docs/wfc.md describes."""
