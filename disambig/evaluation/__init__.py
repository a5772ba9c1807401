"""How good an index is: the measures, the challenge generator and the audit estimator. No Django."""
