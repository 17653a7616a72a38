"""The operations on the database that views, the grading queue and the server share."""
