"""A problem on integer ids: its quick readers, and the index that they fill."""
