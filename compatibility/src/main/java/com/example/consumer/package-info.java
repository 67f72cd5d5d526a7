/** An application that uses the installed starter, as a user's would. */
@NullMarked
package com.example.consumer;

import org.jspecify.annotations.NullMarked;
