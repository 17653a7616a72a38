<?xml version="1.0" encoding="UTF-8"?>
<analysisEngineDescription xmlns="http://uima.apache.org/resourceSpecifier">
  <frameworkImplementation>org.apache.uima.python</frameworkImplementation>
  <primitive>true</primitive>
  <annotatorImplementationName>cas_components.grading.mean_combiner.MeanCombiner</annotatorImplementationName>
  <analysisEngineMetaData>
    <name>MeanCombiner</name>
    <description>Gives the answer the mean of its shares for all targets, as TASAG does.

TASAG has no labels and no confidence. Here both follow from the share alone, so the confidence is only rough.</description>
    <configurationParameters>
      <configurationParameter>
        <name>correct_from</name>
        <description>The lowest share with the label correct.</description>
        <type>Float</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
      <configurationParameter>
        <name>review_below</name>
        <description>A grade with less confidence goes to review. As no share gives more than 0.85, by default all but empty answers do.</description>
        <type>Float</type>
        <multiValued>false</multiValued>
        <mandatory>false</mandatory>
      </configurationParameter>
    </configurationParameters>
    <configurationParameterSettings>
      <nameValuePair>
        <name>correct_from</name>
        <value>
          <float>0.5</float>
        </value>
      </nameValuePair>
      <nameValuePair>
        <name>review_below</name>
        <value>
          <float>0.9</float>
        </value>
      </nameValuePair>
    </configurationParameterSettings>
    <typeSystemDescription>
      <imports>
        <import name="cas_pipeline.typesystem.assessment"/>
      </imports>
    </typeSystemDescription>
    <capabilities>
      <capability>
        <inputs>
          <type>cas_pipeline.type.TargetGrade</type>
        </inputs>
        <outputs>
          <type allAnnotatorFeatures="true">cas_pipeline.type.Grade</type>
        </outputs>
      </capability>
    </capabilities>
  </analysisEngineMetaData>
</analysisEngineDescription>
