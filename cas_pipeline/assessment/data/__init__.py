"""Questions, answers, labels and teachers' judgements as plain data, and their conversion to a CAS."""
