/* Hooks that do nothing: the least that -finstrument-functions can cost. */
#define HOOK __attribute__((visibility("hidden"))) void

HOOK __cyg_profile_func_enter(void *function, void *site);
HOOK __cyg_profile_func_exit(void *function, void *site);

HOOK __cyg_profile_func_enter(void *function, void *site)
{
    (void)function, (void)site;
}

HOOK __cyg_profile_func_exit(void *function, void *site)
{
    (void)function, (void)site;
}
