/* empty.c: nothing but start and exit. */
int main(void)
{
    return 0;
}
