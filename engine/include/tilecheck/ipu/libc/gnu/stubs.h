/* The host's C library declares its functions for the IPU path too. Its own version of this file
 * would ask for a list that only an installed 32-bit library has. */
