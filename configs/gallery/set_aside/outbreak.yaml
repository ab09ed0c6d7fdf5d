environment: {type: "outbreak.py:Outbreak", farms: 10}
evaluation:
  environment: {farms: 30}
