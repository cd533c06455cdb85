/* Included in all that is compiled here. Code with no buffer on its stack calls no checking
   function, so the compiler leaves a note of what was in force. hardening.py reads it. */
#ifdef __SSP_STRONG__
#ident "hardened with: stack protector"
#endif
#if _FORTIFY_SOURCE >= 2 && defined(__OPTIMIZE__)
#ident "hardened with: fortify"
#endif
