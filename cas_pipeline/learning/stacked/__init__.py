"""The estimator of the default grader.

Only fitting imports scikit-learn, because that import would add a second to each process that grades with a model.
"""
