# Sorts office networks into three classes. networks.s and networks.bg are found beside the data.
seeds: 2
data: {type: ace, path: networks.kb}
regressor: {type: tg}
evaluation: {folds: 10}
