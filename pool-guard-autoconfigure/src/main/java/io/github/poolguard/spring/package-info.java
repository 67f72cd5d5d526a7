/** The pool proxy, and what Spring knows of who is borrowing. */
@NullMarked
package io.github.poolguard.spring;

import org.jspecify.annotations.NullMarked;
