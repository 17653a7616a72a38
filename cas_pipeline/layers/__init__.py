"""A typed class for each type in typesystem/, one module per XML file."""
