CFLAGS = -Wall -Wextra -pthread
LDFLAGS = -pthread

server: server.o counts.o

server.o counts.o: counts.h
