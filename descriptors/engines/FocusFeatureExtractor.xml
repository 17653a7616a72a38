<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.features.focus.FocusFeatureExtractor</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>FocusFeatureExtractor</name>
    <description>Computes two indicators: that the answer makes the target's choice, and that it makes another choice.

Both are 0 if the answer or the target makes no choice, or if the aligner does not use focus.</description>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.assessment"/>
        <import name="cas_pipeline.typesystem.focus"/>
        <import name="cas_pipeline.typesystem.weighting"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>cas_pipeline.type.SelectedTarget</type>
          <type>cas_pipeline.type.AlignmentScope</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.FocusFeatures</type>
        </outputs>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
</analysisEngineDescription>
