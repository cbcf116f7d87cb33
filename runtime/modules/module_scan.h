/* module_scan.h: asks the loader which modules have come and gone. */
#pragma once

/* It takes the loader's lock: not for hooks or handlers. */
void modules_scan(void);
