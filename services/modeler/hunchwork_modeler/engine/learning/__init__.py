"""The models, and their errors and intervals on examples that they have not seen."""
