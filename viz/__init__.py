"""What a person sees: the viewer, exports and plots."""
