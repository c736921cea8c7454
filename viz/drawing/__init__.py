"""Colours, shapes and what they are drawn on."""
