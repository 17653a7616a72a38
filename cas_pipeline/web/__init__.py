"""The exam site: a Django project on top of `GradingSession`."""
