"""XMI and JSON CAS.

A reader converts its format to records, from which `records` and `builder` create the CAS. A writer formats the tables
that `tables` extracts from a CAS. Both directions process columns, that is, one feature of all structures of a type at
a time: the feature's schema is looked up once, and the loop over the structures runs in C.
"""
