environment: {type: "sysadmin.py:SysAdmin", servers: 5}
evaluation:
  environment: {servers: 12}
