"""Makes concepts of the terms that several sources share, or that are central to one."""
