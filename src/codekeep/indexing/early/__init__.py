"""Answers about one function's uses, before a first index has read the other files.

`word_search.py` finds the files that hold the name, and `link/name_flow.py` the sites in them that
could lead to the function. Only those sites are linked, by the usual linker, whose questions bring
in the further files that they rest on (`supply.py`). So the answer is that of the finished graph.
Where that is not certain, `answering.py` declines, and the question waits for the index.

The files stay in the graph, and are not parsed again. The edges are rolled back.
"""
