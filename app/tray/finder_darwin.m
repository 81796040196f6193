//go:build cgo

#import <Cocoa/Cocoa.h>
#include "_cgo_export.h"

// systray's application delegate has no method for opening files, so this category adds one.
@interface SystrayAppDelegate : NSObject <NSApplicationDelegate>
@end

@implementation SystrayAppDelegate (Finder)

- (void)application:(NSApplication *)application openURLs:(NSArray<NSURL *> *)urls {
  for (NSURL *url in urls) {
    if (url.isFileURL) {
      finderOpened((char *)url.fileSystemRepresentation);
    }
  }
}

@end
