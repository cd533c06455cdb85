"""What the kernel would allow each process, by the rules that strace saw it install."""
