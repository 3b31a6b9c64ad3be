"""One kind of sense classifier a file. `swarmwsd.training.catalogue` names them."""
