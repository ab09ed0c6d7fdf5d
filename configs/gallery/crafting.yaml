environment: {type: "crafting.py:Crafting", items: 6}
evaluation:
  environment: {items: 18}
