"""The searches for differences between an answer and a target that it nearly equals."""
