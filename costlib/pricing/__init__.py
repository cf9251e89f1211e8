"""The catalogue, model names, own rates and the one cost formula."""
