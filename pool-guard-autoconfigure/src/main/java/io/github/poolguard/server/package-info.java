/** Reads database servers with an ordinary role, one class for each kind. */
@NullMarked
package io.github.poolguard.server;

import org.jspecify.annotations.NullMarked;
