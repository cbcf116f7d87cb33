#pragma once
static inline void imports_start(void)
{
}
static inline void imports_forget(void)
{
}
static inline void imports_audit(void)
{
}
static inline void imports_redirect_new(void)
{
}
