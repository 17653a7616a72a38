"""Functions on plain data that can run in a worker process. They import no Django models."""
