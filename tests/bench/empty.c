/* The baseline for starting a process. */
int main(void) {
    return 0;
}
