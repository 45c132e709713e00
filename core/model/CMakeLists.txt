add_room(model USES engine)
