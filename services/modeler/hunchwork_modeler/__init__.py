"""The modeler service, and the engine behind it."""
