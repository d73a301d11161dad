"""The two ways to drive the worker services: in one process, or through Faust on Kafka."""
