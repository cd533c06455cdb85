"""What the pool and a worker say to each other: one reply to each request, in order."""

from struct import Struct

# A worker's first byte. One that ends before sending it could not start, and no file is to blame.
READY = b"+"
# The sizes of the path and of the content, which follow; the time limit in seconds; whether the
# file's demands are wanted.
# Last comes the language that the project declares for the file, if any.
REQUEST = Struct("<IIf?24p")
# Says that no more is coming for now. It gets no reply.
REST = REQUEST.pack(0, 0, 0, False, b"")
# The sizes of the body and of the file's terms, which follow; its kind; whether the file is plain.
REPLY = Struct("<IIB?")

TEXT = 0  # no language fits, and the body is empty
FACTS = 1  # the body is the file's facts, packed
SKIPPED = 2  # the body is the reason
