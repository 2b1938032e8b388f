CFLAGS = -std=c11 -Wall -Wextra -Iinclude -DRING_SIZE=4

libring.a: obj/ring.o
	$(AR) rcs $@ $^

obj/%.o: src/%.c include/ring.h | obj
	$(CC) $(CFLAGS) -c -o $@ $<

obj:
	mkdir obj

.PHONY: check
check: tests/check_ring.c libring.a
	$(CC) $(CFLAGS) -o check_ring $^ -lcheck -lsubunit -lm
	./check_ring
