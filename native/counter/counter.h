#include <pub_tool_basics.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_tooliface.h>

/*
 * The tool is linked at 0x58000000, and valgrind takes its memory from 0x1002000000 on. The program's code and heap
 * lie below both, and its stack above. The page before the tool is for a write that begins outside.
 */
#define GUARDED_START 0x57fff000UL
#define GUARDED_END 0x1f00000000UL

/* counter.c */
ULong total(void);
void stop(const HChar *ending);

/* calls.c */
void watch_calls(void);

/* steady.c */
void steady_instruction(IRDirty *helper);
void steady_call(ThreadId thread, UInt call, UWord *arguments, UInt count, SysRes result);
