"""Engines that write DKPro's layers on a single view."""
