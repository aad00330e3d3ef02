"""The loops on AND-OR graphs: bottom up, top down, and those for shared and expected cost."""
