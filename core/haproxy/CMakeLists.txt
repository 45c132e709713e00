add_room(haproxy USES model structures/ring/record_index)
