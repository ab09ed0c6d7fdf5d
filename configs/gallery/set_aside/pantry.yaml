environment: {type: "pantry.py:Pantry", room: 3, jars: 5, needs: 30}
evaluation:
  environment: {room: 8, jars: 13, needs: 80}
